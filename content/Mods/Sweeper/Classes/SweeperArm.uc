// A heavy beam at shin height, for a SweeperMotor to swing.
class SweeperArm extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale3D=(X=5,Y=0.24,Z=0.24)
    Color=(R=210,G=50,B=40)

    Begin Object Class=KarmaParams Name=Params
        KMass=60kg
        bKNonSphericalInertia=True
        KFriction=0.3
    End Object
    KParams=Params
}
