#!/usr/bin/env python3
"""Writes Meshes/Mannequin.glb: a skin for the built-in ragdoll, with an Idle and a Walk.

Measures are in UU with X forward, Y right and Z up. The joints are those of mannequin.c.
"""
import json
import math
import pathlib
import struct

SIDES, FRAMES = 16, 30
BONES = {"Pelvis": (None, 0, 49), "Spine": ("Pelvis", 0, 54), "Chest": ("Spine", 0, 62),
         "Head": ("Chest", 0, 76)}  # parent, Y, Z
for side, sign in (("Left", -1), ("Right", 1)):
    for chain, parent, y in (((("UpperArm", 72), ("Forearm", 57), ("Hand", 44)), "Chest", 11.8),
                             ((("Thigh", 46), ("Calf", 25), ("Foot", 4)), "Pelvis", 4.6)):
        for name, z in chain:
            BONES[side + name] = (parent, sign * y, z)
            parent = side + name
NAMES = list(BONES)
SKIN, SHIRT, TROUSERS, DARK = (.78, .55, .33), (.75, .16, .06), (.04, .12, .28), (.03, .03, .035)
points, normals, colors, joints, weights, indices = [], [], [], [], [], []


def to_gltf(x, y, z):
    return (x / 50, z / 50, y / 50)


def tube(y, rings, prefix=""):
    """Each ring is X, Z, its two radii, its colour, and the bones that share it."""
    first = len(points)
    for i, (x, z, depth, width, color, *bones) in enumerate(rings):
        below, above = rings[max(i - 1, 0)], rings[min(i + 1, len(rings) - 1)]
        for k in range(SIDES):
            c, s = math.cos(2 * math.pi * k / SIDES), math.sin(2 * math.pi * k / SIDES)
            flare = (above[2] - below[2]) * c * c + (above[3] - below[3]) * s * s
            rise = above[1] - below[1]
            normal = (c * rise, -flare - c * (above[0] - below[0]), s * rise)
            points.append(to_gltf(x + depth * c, y + width * s, z))
            normals.append([n / math.hypot(*normal) for n in normal])
            colors.append(color)
            owners = [NAMES.index(b if b in BONES else prefix + b) for b in bones]
            joints.append((owners + [0, 0, 0])[:4])
            weights.append(([1 / len(owners)] * len(owners) + [0, 0, 0])[:4])
            if i > 0:
                a, b = first + i * SIDES + k, first + i * SIDES + (k + 1) % SIDES
                indices.extend([(a - SIDES,), (a,), (b,), (a - SIDES,), (b,), (b - SIDES,)])


def build_body():
    tube(0, [(0, 43, 0, 0, TROUSERS, "Pelvis"), (0, 44.5, 4.4, 7, TROUSERS, "Pelvis"),
             (0, 48, 5.5, 8.5, TROUSERS, "Pelvis"), (0, 53, 5, 7.4, TROUSERS, "Pelvis"),
             (0, 53.5, 5.1, 7.5, SHIRT, "Pelvis", "Spine"), (0, 58, 4.9, 7, SHIRT, "Spine"),
             (0, 62, 5.3, 7.6, SHIRT, "Spine", "Chest"), (0.3, 68, 6, 9, SHIRT, "Chest"),
             (0, 72.5, 5, 10.6, SHIRT, "Chest"), (0, 75, 3.2, 7, SHIRT, "Chest"),
             (0, 76, 2.5, 2.7, SHIRT, "Chest"), (0, 76.3, 2.3, 2.3, SKIN, "Chest", "Head"),
             (0, 78, 2.3, 2.3, SKIN, "Head"), (0.6, 79.2, 3.8, 3.3, SKIN, "Head"),
             (0.4, 82, 4.9, 4.2, SKIN, "Head"), (0, 86, 5, 4.4, SKIN, "Head"),
             (0, 88.8, 3.4, 3, SKIN, "Head"), (0, 90, 0, 0, SKIN, "Head")])
    tube(0, [(3, 83.4, 0, 0, DARK, "Head"), (3, 83.5, 2.5, 3.6, DARK, "Head"),
             (3, 85.3, 2.5, 3.6, DARK, "Head"), (3, 85.4, 0, 0, DARK, "Head")])
    for side, sign in (("Left", -1), ("Right", 1)):
        tube(sign * 11.8, [
            (0, 35.5, 0, 0, SKIN, "Hand"), (0, 36.5, 1.7, .9, SKIN, "Hand"),
            (0, 41, 2.2, 1.2, SKIN, "Hand"), (0, 44, 1.5, 1.3, SKIN, "Hand", "Forearm"),
            (0, 46.5, 1.7, 1.6, SKIN, "Forearm"), (0, 54, 2.3, 2.2, SKIN, "Forearm"),
            (0, 57, 2.2, 2.1, SKIN, "Forearm", "UpperArm"), (0, 60, 2.4, 2.3, SKIN, "UpperArm"),
            (0, 64, 2.5, 2.4, SKIN, "UpperArm"), (0, 64.3, 2.8, 2.7, SHIRT, "UpperArm"),
            (0, 72, 3, 2.9, SHIRT, "UpperArm"), (0, 74, 2, 2, SHIRT, "UpperArm"),
            (0, 74.8, 0, 0, SHIRT, "UpperArm")], side)
        tube(sign * 4.6, [
            (2.7, 0, 0, 0, DARK, "Foot"), (2.7, .1, 6.2, 2.5, DARK, "Foot"),
            (2.6, 2, 6, 2.5, DARK, "Foot"), (.6, 3.8, 3.3, 2.2, DARK, "Foot"),
            (0, 5, 2.3, 2.1, DARK, "Foot", "Calf"), (0, 6, 2.5, 2.4, TROUSERS, "Calf"),
            (-.3, 18, 3.1, 2.9, TROUSERS, "Calf"), (0, 22, 3, 2.9, TROUSERS, "Calf"),
            (0, 25, 3.2, 3, TROUSERS, "Calf", "Thigh"), (0, 28, 3.4, 3.2, TROUSERS, "Thigh"),
            (0, 42, 4.3, 3.9, TROUSERS, "Thigh"), (0, 46, 4.2, 3.8, TROUSERS, "Thigh"),
            (0, 49, 0, 0, TROUSERS, "Thigh")], side)


# A pose is how far the pelvis sinks, and how far each bone swings its lower end forward.
def idle(phase):
    breath = math.sin(phase)
    swings = {"Chest": .02 * breath, "Head": -.03 * breath}
    for side in ("Left", "Right"):
        swings |= {side + "UpperArm": -.05 - .03 * breath, side + "Forearm": .25 + .04 * breath}
    return 0, swings


def walk(phase):
    swings = {"Spine": -.05}
    for side, at in (("Left", phase), ("Right", phase + math.pi)):
        thigh, calf = .1 + .42 * math.sin(at), -.12 - .85 * max(0, math.cos(at + .5)) ** 2
        swings |= {side + "Thigh": thigh, side + "Calf": calf, side + "Foot": -.4 * (thigh + calf),
                   side + "UpperArm": -.4 * math.sin(at), side + "Forearm": .4 - .2 * math.sin(at)}
    return 2.4 * math.sin(phase) ** 2, swings


data, accessors, views = bytearray(), [], []


def store(rows, kind, code="f"):
    packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed + bytes(-len(packed) % 4))
    accessors.append({"bufferView": len(views) - 1, "count": len(rows), "type": kind,
                      "componentType": 5126 if code == "f" else 5123,
                      "min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))})
    return len(accessors) - 1


def animation(name, seconds, pose):
    times = store([(seconds * i / FRAMES,) for i in range(FRAMES + 1)], "SCALAR")
    poses = [pose(2 * math.pi * i / FRAMES) for i in range(FRAMES + 1)]
    tracks = [(0, "translation", store([to_gltf(0, 0, 49 - sink) for sink, _ in poses], "VEC3"))]
    for bone in poses[0][1]:
        halves = [swings[bone] / 2 for _, swings in poses]
        turns = [(0, 0, math.sin(half), math.cos(half)) for half in halves]
        tracks.append((NAMES.index(bone), "rotation", store(turns, "VEC4")))
    return {"name": name, "samplers": [{"input": times, "output": keys} for *_, keys in tracks],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _) in enumerate(tracks)]}


def bone_node(name):
    parent, y, z = BONES[name]
    _, parent_y, parent_z = BONES.get(parent, (None, 0, 0))
    children = [NAMES.index(other) for other in NAMES if BONES[other][0] == name]
    node = {"name": name, "translation": to_gltf(0, y - parent_y, z - parent_z)}
    return node | ({"children": children} if children else {})


build_body()
unbind = [
    (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *to_gltf(0, -y, -z), 1) for _, y, z in BONES.values()
]
document = json.dumps({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(NAMES)]}],
    "nodes": [*map(bone_node, NAMES), {"name": "Mannequin", "mesh": 0, "skin": 0}],
    "skins": [{"joints": list(range(len(NAMES))), "inverseBindMatrices": store(unbind, "MAT4")}],
    "meshes": [{"primitives": [{"indices": store(indices, "SCALAR", "H"), "attributes": {
        "POSITION": store(points, "VEC3"), "NORMAL": store(normals, "VEC3"),
        "COLOR_0": store(colors, "VEC3"), "JOINTS_0": store(joints, "VEC4", "H"),
        "WEIGHTS_0": store(weights, "VEC4")}}]}],
    "animations": [animation("Idle", 4, idle), animation("Walk", 1, walk)],
    "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}],
}, separators=(",", ":")).encode()
document += b" " * (-len(document) % 4)
(pathlib.Path(__file__).parent / "Meshes" / "Mannequin.glb").write_bytes(
    struct.pack("<4sIII4s", b"glTF", 2, 28 + len(document) + len(data), len(document), b"JSON")
    + document + struct.pack("<I4s", len(data), b"BIN") + data)
