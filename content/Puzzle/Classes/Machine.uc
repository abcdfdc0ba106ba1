// Blue is moved by a mechanism. The player cannot lift it, and shots do not push it.
class Machine extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    Color=(R=52,G=132,B=204)
    bGrabbable=False
    bKTakeShot=False
    ImpactSounds(0)=Sound'Impacts.Metal'
    ImpactVolume=0.5
    ImpactInterval=0.15

    Begin Object Class=KarmaParams Name=Params
        KMass=60
        KFriction=0.8
        KImpactThreshold=150
        KStartEnabled=True
        bKNonSphericalInertia=True
    End Object
    KParams=KarmaParams'Params'
}
