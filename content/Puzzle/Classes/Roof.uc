// A cone of slates.
class Roof extends Masonry;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Roof'
    Color=(R=104,G=112,B=130)
}
