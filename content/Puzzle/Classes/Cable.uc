// A line from a yellow control to what it works.
class Cable extends Trim;

defaultproperties
{
    Color=(R=250,G=200,B=48)
}
