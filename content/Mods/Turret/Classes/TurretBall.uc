// What a Turret fires.
class TurretBall extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Sphere'
    DrawScale=0.2
    LifeSpan=6
    KParams.KMass=2kg
    KParams.KStartEnabled=True
}
