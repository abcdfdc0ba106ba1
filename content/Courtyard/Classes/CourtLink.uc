// A link of a chain, along its Z.
class CourtLink extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Capsule'
    DrawScale3D=(X=0.14,Y=0.14,Z=0.42)
    Color=(R=88,G=96,B=110)

    Begin Object Class=KarmaParams Name=Params
        KMass=4
        KLinearDamping=0.05
        bKNonSphericalInertia=True
    End Object
    KParams=KarmaParams'Params'
}
