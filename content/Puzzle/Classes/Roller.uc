// One roller of a conveyor. Its axle is its Z.
class Roller extends Machine;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Cylinder'
    Rotation=(Roll=90deg)
    DrawScale3D=(X=0.32,Y=0.32,Z=1.5)
    KParams.KMass=30
    KParams.KFriction=1
}
