// Turns a Roller. Each trigger starts or stops it.
class RollerMotor extends KHinge;

defaultproperties
{
    Rotation=(Yaw=90deg)
    Tag=Belt
    InitialState=ToggleMotor
    KDesiredAngVel=6rad/s
    KProportionalGap=90deg
    KMaxTorque=1500
}
