// A fixed frame.
class Steel extends Masonry;

defaultproperties
{
    Color=(R=66,G=74,B=90)
}
