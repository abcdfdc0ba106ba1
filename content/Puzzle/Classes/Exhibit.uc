// A machine that the player may pull about and shoot.
class Exhibit extends Machine;

defaultproperties
{
    bGrabbable=True
    bKTakeShot=True
}
