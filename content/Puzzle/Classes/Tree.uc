// A broad tree.
class Tree extends StaticMeshActor;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Tree'
}
