// A hill, for the distance.
class Hill extends Masonry;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Hill'
    Color=(R=122,G=156,B=104)
}
