// Classes from .uc and .ini files.
#include "fixture.h"

static bool usable(fixture *f, const char *name) {
    const ke_class *cls = ke_registry_find_class(f->registry, name);
    require(cls);
    return ke_class_usable(cls, &f->log, ke_at("map.t3d", 7));
}

FIXTURE_TEST(the_whole_declaration_grammar_is_read) {
    add_text(f, "Pkg/Classes/Lamp.uc",
             "#exec TEXTURE IMPORT FILE=a\\b.pcx\n"
             "/* outer /* inner */ } still a comment */\n"
             "CLASS Lamp expands Test.Gadget\n  config(User) hidecategories(A, B) placeable;\n"
             "const SLOTS = 0x3;\n"
             "enum EMood { M_Calm, M_Wild, };\n"
             "struct native export Base { var() float A, B[2]; };\n"
             "struct Derived extends Base { var enum EKind { K_A, K_B } Kind; var Range Span; };\n"
             "var (Look) config localized string Caption, Notes[SLOTS];\n"
             "var int Twin[ArrayCount(Notes)];\n"
             "var EMood Mood; var Derived Shape; var array< class<Actor> > Spawns;\n"
             "var EPhysics Way; var Sound Hum; var Actor Friend; var InterpCurve Curve;\n"
             "replication { reliable if (Role == ROLE_Authority) Mood; }\n"
             "cpptext {\n#ifdef X\n void f() {}\n#endif\n}\n"
             "native(12) final function Foo(int A);\n"
             "delegate bool OnLit(Actor By);\n"
             "static final operator(20) int + (int A, int B) { return 0; }\n"
             "function Bar() { local string S; S = \"}\"; Tag = '}'; /* } */ // }\n }\n"
             "auto simulated state() Default extends Other { ignores Foo; Begin: Sleep(1); }\n"
             "defaultproperties\n{\n"
             "  Notes(2)=\"c\"\n  Twin[2]=7\n  Mood=1\n"
             "  Shape=(B[1]=2, /* why */ Kind=K_B,Span=(Max=4))\n"
             "  Spawns=(class'KActor',)\n  Way = PHYS_Karma; // note\n  Hum=Sound'A.B'\n"
             "  Curve=(Points=(,(InVal=30,OutVal=1)))\n  OnLit=Lamp.Bar\n  Count=1\n  Count=2\n"
             "}");
    ke_object *lamp = make(f, "Pkg.lamp");
    assert_silent(f);
    assert_string_equal(ke_class_package(lamp->cls), "Pkg");
    assert_value(lamp, "Notes", "(\"\",\"\",\"c\")");
    assert_value(lamp, "Twin", "(0,0,7)");
    assert_value(lamp, "Mood", "M_Wild");
    assert_value(lamp, "Shape", "(A=0,B=(0,2),Kind=K_B,Span=(Min=0,Max=4))");
    assert_value(lamp, "Spawns(0)", "KActor");
    assert_value(lamp, "Way", "PHYS_Karma");
    assert_value(lamp, "Hum", "A.B");
    assert_value(lamp, "Friend", "None");
    assert_value(lamp, "Curve.Points(1).InVal", "30");
    assert_value(lamp, "Count", "2");
    const ke_state *last = ke_class_state(lamp->cls, ke_class_state_count(lamp->cls) - 1);
    assert_string_equal(last->name, "Default");
    assert_true(last->is_auto);
}

FIXTURE_TEST(an_inline_object_is_found_by_each_form_of_reference) {
    static const char *const forms[] = {"P0", "Part'Pkg.Box.P0'", "Part'P0'", "Part'Other.P0'"};
    for (int i = 0; i < KE_COUNT(forms); i++) {
        char *text = ke_format(
            "class Box extends Gadget;\ndefaultproperties {\nPart=%s\n"
            "Begin Object Name=\"P0\" Class=Part\nWeight=%d\nName=\"P0\"\n"
            "End Object\n}\n",
            forms[i], i + 2);
        add_text(f, "Pkg/Box.uc", text);
        free(text);
        assert_near(((test_gadget *)make(f, "Box"))->part->weight, i + 2, 0);
    }
    assert_silent(f);
}

FIXTURE_TEST(values_layer_from_parent_to_ini_and_each_object_has_its_own) {
    add_text(f, "A/Box.uc",
             "class Box extends Gadget; var int Worth;\ndefaultproperties {\nWorth=5\nSpeed=1\n"
             "Begin Object Class=Part Name=P\nWeight=8\nGrip=2\nEnd Object\nPart=P\n}");
    add_text(f, "A/Small.uc", "class Small extends Box; defaultproperties { Speed=2 }");
    add_text(f, "A/Fresh.uc",
             "class Fresh extends Box;\ndefaultproperties {\n"
             "Begin Object Class=Part Name=P\nGrip=3\nEnd Object\nPart=P\n}");
    add_text(f, "first.ini", "[A.Small]\nWorth=6\nSpeed=3\nPart.Weight=20 ; heavy\n");
    add_text(f, "second.ini", "[a.small]\r\nworth = 9\r\n");
    ke_object *small = make(f, "Small"), *other = make(f, "Small");
    set(f, other, "Part.Weight", "1");
    set(f, other, "Worth", "1");
    assert_silent(f);
    assert_value(small, "Worth", "9");
    assert_value(small, "Speed", "3");
    assert_value(small, "Part.Weight", "20");
    assert_value(small, "Part.Grip", "2");
    assert_value(make(f, "Box"), "Part.Weight", "8");
    assert_value(make(f, "Fresh"), "Part.Weight", "1");
    assert_value(make(f, "Fresh"), "Worth", "5");
}

FIXTURE_TEST(a_repeated_key_adds_an_element_and_a_string_is_the_rest_of_the_line) {
    add_text(
        f, "a.ini",
        "[Test.Gadget]\nEvents=Old\n[Test.Gadget]\nEvents=A\nEvents=B\nKeys[2]=\"(X=1)\" # far\n"
        "Stops=(Event=\"Go\")\nStops=(Angle=2)\nLabel=http://a;b=c\n"
        "[URL]\nPort=1\nPort=2\n[Left Gadget]\nCount=8\nSpeed=8\n");
    ke_object *gadget = make(f, "Gadget");
    assert_silent(f);
    assert_value(gadget, "Events", "(A,B)");
    assert_value(gadget, "Keys(2).X", "1");
    assert_value(gadget, "Stops", "((Angle=0,Event=Go),(Angle=2,Event=None))");
    assert_value(gadget, "Label", "http://a;b=c");
    assert_string_equal(ke_registry_setting(f->registry, "url", "port"), "2");
    open_map(f,
             "Begin Actor Class=Gadget Name=Left\nSpeed=9\nEnd Actor\n"
             "Begin Actor Class=Gadget Name=Right\nEnd Actor\n");
    assert_value(actor_named(f, "Left"), "Count", "8");
    assert_value(actor_named(f, "Left"), "Speed", "9");
    assert_value(actor_named(f, "Right"), "Count", "3");
}

FIXTURE_TEST(a_games_engine_package_layers_over_the_built_in_classes) {
    add_text(f, "Engine/Actor.uc",
             "class Actor extends Object; var float Mass, Glow;\n"
             "defaultproperties {\nMass=7\nGlow=2\n}");
    add_text(f, "Engine/Sound.uc", "class Sound extends Object;");
    add_text(f, "Karmic.ini", "[Karmic.Sound]\nVolume=1\n");
    add_text(f, "Engine/Machine.uc",
             "class Machine extends Actor; var int Fuel; defaultproperties { Fuel=4 }");
    add_text(f, "Engine/Gadget.uc", "class Gadget extends Machine; defaultproperties { Speed=6 }");
    add_text(f, "Engine/LevelInfo.uc",
             "class LevelInfo extends ZoneInfo;\ndefaultproperties {\nTimeDilation=1.1\n"
             "DefaultGravity=-1500\n}");
    test_gadget *gadget = (test_gadget *)make(f, "Gadget");
    assert_silent(f);
    assert_near(gadget->actor.mass, 7, 0);
    assert_near(gadget->speed, 6, 0);
    assert_value(&gadget->actor.object, "Glow", "2");
    assert_value(&gadget->actor.object, "Fuel", "4");
    assert_value(make(f, "LevelInfo"), "TimeDilation", "1");
    assert_value(make(f, "LevelInfo"), "DefaultGravity", "-1500");
}

FIXTURE_TEST(two_packages_may_each_have_a_class_of_one_name) {
    add_text(f, "A/Box.uc", "class Box extends Gadget; defaultproperties { Speed=1 }");
    add_text(f, "B/Box.uc", "class Box extends A.Box; defaultproperties { Count=9 }");
    assert_value(make(f, "Box"), "Count", "9");
    assert_value(make(f, "B.Box"), "Speed", "1");
    assert_value(make(f, "A.Box"), "Count", "3");
    assert_silent(f);
}

FIXTURE_TEST(a_bad_line_is_a_warning_and_the_rest_loads) {
    add_text(
        f, "Box.uc",
        "class Box extends Gadget;\ndefaultproperties\n{\nLocation=(X=1\nwhat\nSped=2\nCount=5\n");
    add_text(f, "a.ini", "[Pkg.Gadgte]\nCount=1\n");
    assert_value(make(f, "Box"), "Count", "5");
    assert_said(f, "Box.uc:3: warning: defaultproperties has no closing }");
    assert_said(f, "Box.uc:4: warning: the parentheses");
    assert_said(f, "Box.uc:5: warning: `what` is not Property=Value");
    assert_said(f, "Box.uc:6: warning: Box has no property Sped; did you mean Speed?");
    assert_said(f, "a.ini:1: warning: no class is called Pkg.Gadgte; did you mean Gadget?");
    assert_true(usable(f, "Box"));
}

FIXTURE_TEST(a_broken_class_is_a_warning_until_it_is_used) {
    add_text(f, "Hen.uc", "class Hen extends Egg;");
    add_text(f, "Egg.uc", "class Egg extends Hen;");
    add_text(f, "Orphan.uc", "class Orphan extends Gadgit;");
    add_text(f, "Far.uc", "class Far extends Gadget;\ndefaultproperties { Reach=-1 }");
    add_text(f, "Farther.uc", "class Farther extends Far;");
    add_text(f, "Short.uc", "class Short extends Gadget;\nfunction F() {\n if (A) {");
    make(f, "Gadget");
    assert_int_equal(f->log.errors, 0);
    assert_said(f, "Hen extends Egg extends Hen");
    assert_said(f, "did you mean Gadget?");
    static const char *const broken[] = {"Hen", "Egg", "Orphan", "Far", "Farther", "Short"};
    for (int i = 0; i < KE_COUNT(broken); i++) {
        assert_false(usable(f, broken[i]));
    }
    assert_said(f, "map.t3d:7: error: class Farther cannot be used: Far.uc:2: Reach is -1");
    assert_said(f, "Short.uc:2: the file is cut short");
}

FIXTURE_TEST(a_class_may_have_256_ancestors) {
    for (int i = 1; i <= 300; i++) {
        char *text = i == 1 ? ke_format("class C1 extends Object;")
                            : ke_format("class C%d extends C%d;", i, i - 1);
        add_text(f, "C.uc", text);
        free(text);
    }
    assert_true(usable(f, "C256"));
    assert_false(usable(f, "C257"));
    assert_false(usable(f, "C300"));
    assert_said(f, "limit of 256 ancestors");
}

FIXTURE_TEST(declarations_that_would_take_all_memory_are_refused) {
    add_text(f, "Big.uc",
             "class Big extends Object; struct A { var int X[65536]; };\n"
             "struct B { var A Y[65536]; }; var B Z;");
    add_text(f, "Loop.uc", "class Loop extends Object; struct A { var A Again; }; var A Z;");
    add_text(f, "Wide.uc",
             "class Wide extends Object; struct A { var int X[65536]; }; var array<A> Z;\n"
             "defaultproperties { Z(65535)=(X=1) }");
    assert_false(usable(f, "Big"));
    assert_false(usable(f, "Wide"));
    assert_said(f, "limit of 16 MB");
    assert_said(f, "limit of 128 MB");
    assert_said(f, "holds itself");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(the_whole_declaration_grammar_is_read),
        WITH_FIXTURE(an_inline_object_is_found_by_each_form_of_reference),
        WITH_FIXTURE(values_layer_from_parent_to_ini_and_each_object_has_its_own),
        WITH_FIXTURE(a_repeated_key_adds_an_element_and_a_string_is_the_rest_of_the_line),
        WITH_FIXTURE(a_games_engine_package_layers_over_the_built_in_classes),
        WITH_FIXTURE(two_packages_may_each_have_a_class_of_one_name),
        WITH_FIXTURE(a_bad_line_is_a_warning_and_the_rest_loads),
        WITH_FIXTURE(a_broken_class_is_a_warning_until_it_is_used),
        WITH_FIXTURE(a_class_may_have_256_ancestors),
        WITH_FIXTURE(declarations_that_would_take_all_memory_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
