// Spins its KConstraintActor1 about the vertical while the event Sweep is on, and then holds it.
class SweeperMotor extends KHinge;

defaultproperties
{
    Rotation=(Pitch=90deg)
    Tag=Sweep
    InitialState=ControlMotor
    KDesiredAngVel=20rpm
    KMaxTorque=40000Nm
}
