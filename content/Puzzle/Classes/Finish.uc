// Green is the goal. Its Location is 40 UU above the floor, and the LevelInfo needs Tag=Win.
class Finish extends Trigger;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Goal'
    DrawType=DT_StaticMesh
    bHidden=False
    bUseCylinderCollision=True
    CollisionRadius=55
    Event=Win
}
