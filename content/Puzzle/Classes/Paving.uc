// A floor.
class Paving extends Masonry;

defaultproperties
{
    Color=(R=190,G=188,B=184)
}
