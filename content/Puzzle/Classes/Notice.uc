// A sign with a board behind it. DrawScale3D's Y and Z are the board's size in hundreds of UU.
class Notice extends Sign;

defaultproperties
{
    StaticMesh=StaticMesh'Puzzle.Board'
    DrawType=DT_StaticMesh
    TextSize=20
    Color=(R=255,G=255,B=255)
}
