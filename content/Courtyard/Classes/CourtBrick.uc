// A brick, which sleeps until something hits it.
class CourtBrick extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale3D=(X=0.4,Y=0.79,Z=0.4)
    Color=(R=198,G=98,B=70)
    ImpactSounds(0)=Sound'Impacts.Stone'
    ImpactVolume=0.5
    ImpactInterval=0.2

    Begin Object Class=KarmaParams Name=Params
        KMass=15
        KFriction=0.7
        KImpactThreshold=150
        bKNonSphericalInertia=True
    End Object
    KParams=KarmaParams'Params'
}
