// The player's shot: 2000 kg UU/s, which sends a Crate off at 4 m/s.
class PushShot extends DamageType;

defaultproperties
{
    KDamageImpulse=100000
}
