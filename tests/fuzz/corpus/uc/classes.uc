#exec A\B
class Lamp extends Actor abstract config(User);
const N = 2;
enum EMood { M_A, M_B };
struct Base { var() float A, B[N]; var Object O; };
struct D extends Base { var enum EK { K_A } K; var array<Range> R; };
var() config array<D> Ds; var EMood Mood; var class<Actor> C; var Part Held; var int T[ArrayCount(Ds)];
delegate OnLit();
replication { reliable if (A) B; }
auto state() S extends T { function F() { X = "}" $ '{'; /* } */ } }
defaultproperties
{
Begin Object Class=KarmaParams Name=P
KMass=2
End Object
Begin Object Class=Part Name=Q
Begin Object Class=Part Name=R
End Object
Next=R
End Object
KParams=KarmaParams'A.Lamp.P'
Held=Q
Ds(1)=(B[1]=2,O=Q,R=(,(Min=1)))
C=class'Lamp'
Mood=1
}
class Part extends Object; var Part Next;
class Lamp extends A.Lamp; defaultproperties { Held=Part'A.Lamp.Q' }
class Actor extends Object; var float Glow; defaultproperties { Glow=2 }
