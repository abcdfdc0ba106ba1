// A darker orange is heavy to carry, and sinks.
class Weight extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Weight'
    Color=(R=222,G=104,B=34)
    ImpactSounds(0)=Sound'Impacts.Metal'
    ImpactVolume=0.7
    ImpactInterval=0.15

    Begin Object Class=KarmaParams Name=Params
        KMass=30
        KFriction=0.8
        KBuoyancy=0.3
        KImpactThreshold=90
        KStartEnabled=True
    End Object
    KParams=KarmaParams'Params'
}
