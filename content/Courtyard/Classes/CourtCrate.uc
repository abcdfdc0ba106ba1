// A wooden crate: light enough to kick and shoot about, and it floats.
class CourtCrate extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale=0.5
    Color=(R=226,G=160,B=84)
    ImpactSounds(0)=Sound'Impacts.Wood'
    ImpactVolume=0.7
    ImpactInterval=0.1

    Begin Object Class=KarmaParams Name=Params
        KMass=6
        KFriction=0.7
        KBuoyancy=1.8
        KImpactThreshold=90
        KStartEnabled=True
    End Object
    KParams=KarmaParams'Params'
}
