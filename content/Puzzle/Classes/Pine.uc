// A conifer.
class Pine extends StaticMeshActor;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Pine'
}
