// One plank of the bridge.
class RallyPlank extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale3D=(X=0.64,Y=4.2,Z=0.08)
    Color=(R=190,G=136,B=84)
    KParams.KMass=80
    KParams.KFriction=1
    KParams.KLinearDamping=1.5
    KParams.bKNonSphericalInertia=True
}
