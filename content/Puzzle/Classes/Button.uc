// Yellow is for the player to use. Its Location is 55 UU above the floor.
class Button extends UseTrigger;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Button'
    DrawType=DT_StaticMesh
    bHidden=False
    bBlockActors=True
    bBlockKarma=True
}
