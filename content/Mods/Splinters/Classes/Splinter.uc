// What is left of a BrittleCrate.
class Splinter extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale=0.22
    Color=(R=214,G=140,B=60)
    LifeSpan=10
    KParams.KMass=2.5kg
    KParams.KStartEnabled=True
}
