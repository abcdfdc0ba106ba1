// The car that spawns a tyre gives it its mass and its grip.
class BuggyTire extends KTire;

defaultproperties
{
    StaticMesh=StaticMesh'Rally.Wheel'
}
