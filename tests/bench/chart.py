"""Draws the speed scenes' times as an SVG bar chart."""

from collections.abc import Iterator
from html import escape

from runs import Setup

COLORS = {"karmic": "#1c6fc4"}
PEER_COLOR = "#a3abb5"
PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, MARGIN = 400, 125, 215, 22, 20


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(x: int, y: int, name: str, times: dict[Setup, float]) -> Iterator[str]:
    """A scene's bars, on a scale of its own, with those of equal threads together."""
    yield text(x, y, name, 'font-weight="bold" font-size="15"')
    for setup in sorted(times, key=lambda setup: setup.threads):
        y += ROW_HEIGHT
        width = BAR_WIDTH * times[setup] / max(times.values())
        threads = "1 thread" if setup.threads == 1 else f"{setup.threads} threads"
        engine = "ODE" if setup.engine == "ode" else setup.engine.capitalize()
        yield text(x, y, f"{engine}, {threads}")
        yield (f'<rect x="{x + LABEL_WIDTH}" y="{y - 12}" width="{width:.1f}" height="15" '
               f'fill="{COLORS.get(setup.engine, PEER_COLOR)}"/>')
        yield text(x + LABEL_WIDTH + width + 6, y, f"{times[setup]:.3g}")


def draw(scenes: dict[str, dict[Setup, float]]) -> str:
    """`scenes` maps each name to its milliseconds by setup."""
    panel_height = ROW_HEIGHT * (max(map(len, scenes.values())) + 2)
    top = 3 * MARGIN + 5
    width = 2 * PANEL_WIDTH + MARGIN
    height = top + panel_height * ((len(scenes) + 1) // 2) - MARGIN
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" '
             'fill="#20252b">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(MARGIN, 1.5 * MARGIN,
                  "Milliseconds a step. Shorter is better; each scene has its own scale.",
                  'font-size="14"')]
    for index, (name, times) in enumerate(scenes.items()):
        parts += panel(MARGIN + index % 2 * PANEL_WIDTH, top + index // 2 * panel_height,
                       name, times)
    return "\n".join([*parts, "</svg>", ""])
