// Shows its Message once, when the player comes near.
class Hint extends Trigger;

defaultproperties
{
    bTriggerOnceOnly=True
    CollisionRadius=160
    CollisionHeight=60
}
