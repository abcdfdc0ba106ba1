// Grass.
class Turf extends Masonry;

defaultproperties
{
    Color=(R=128,G=164,B=96)
}
