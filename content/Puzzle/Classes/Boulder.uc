// A rock.
class Boulder extends Masonry;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Rock'
    Color=(R=156,G=152,B=146)
}
