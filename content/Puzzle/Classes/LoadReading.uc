// Shows the load on a plate, which it reads from how far the plate's spring is pressed.
class LoadReading extends Notice;

var() KSlider Spring;
var() int Wanted; // kg
var float RestHeight;

function PostBeginPlay()
{
    RestHeight = Spring.KConstraintActor1.Location.Z;
    SetTimer(0.1, true);
}

function Timer()
{
    local float Pressed;
    local string Reading;

    Pressed = RestHeight - Spring.KConstraintActor1.Location.Z;
    Reading = string(Max(0, Round(Spring.KStiffness * Pressed / -Level.DefaultGravity)));
    if (-Pressed < Spring.KLowLimit + 0.1)
        Reading $= "+"; // the plate is on its stop
    Reading @= "of" @ Wanted @ "kg";
    if (Text != Reading)
        Text = Reading;
}

defaultproperties
{
    Wanted=50
}
