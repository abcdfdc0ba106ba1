// Reading, editing, writing and loading .t3d text.
#include "engine/object/fixture.h"

#include "object/loader.h"

static const char hand_written[] =
    "// A note.\r\nbegin map\r\n\r\n"
    "BEGIN ACTOR class = gadget name=\"Fan\"  // the fan\r\n"
    "\tspeed = 90deg/s;  // gentle\r\n"
    "\t/* Count=1\r\n\tEnd Actor */\r\n"
    "\tTarget=Other\r\n"
    "\tLabel=\"caf\xe9 // \"open\" late\"\r\n"
    "\tBegin Strange\r\n\t\tBegin Deeper\r\n\t\tCount=99\r\n\t\tEnd Deeper\r\n\tEnd Strange /* "
    "old:\r\nCount=98 */\r\n"
    "END ACTOR\r\n"
    "Begin Actor Class=Test.Gadget Name=Other\r\nTarget=Gadget'MyMap.FAN'\r\nEnd Actor\r\n"
    "end map";

static ke_t3d *parse(fixture *f, const char *text) {
    return ke_t3d_parse("map.t3d", text, strlen(text), &f->log);
}

static char *saved(const ke_t3d *document) {
    ke_text bytes = {0};
    ke_block_write(&document->root, &bytes);
    ke_encode(&bytes, document->encoding);
    return ke_text_take(&bytes);
}

FIXTURE_TEST(a_hand_written_map_loads_as_meant) {
    open_map(f, hand_written);
    assert_silent(f);
    ke_object *fan = actor_named(f, "Fan");
    assert_value(fan, "Speed", "16384");
    assert_value(fan, "Count", "3");
    assert_value(fan, "Label", "café // \"open\" late");
    assert_value(fan, "Target.Target", "Fan");
    assert_true(ke_object_is_set(fan, "Speed"));
    assert_false(ke_object_is_set(fan, "Count"));
}

FIXTURE_TEST(saving_changes_no_byte) {
    ke_t3d *document = parse(f, hand_written);
    require(document);
    char *text = saved(document);
    assert_string_equal(text, hand_written);
    free(text);
    ke_t3d_free(document);
}

FIXTURE_TEST(an_edit_changes_one_line_and_keeps_its_comment) {
    ke_t3d *document = parse(f,
                             "Begin Actor Class=A\r\n\tKeys[0]=1\r\n\tspeed = 2;  // gentle\r\n"
                             "\tGone=1\r\n\tGone=2 /* stays\r\n\t*/\r\nEnd Actor\r\n");
    require(document);
    ke_block *actor = document->actors[0];
    assert_true(ke_block_set(document, actor, "Speed", "30"));
    assert_true(ke_block_set(document, actor, "Keys(0)", "4"));
    assert_true(ke_block_set(document, actor, "Keys(1)", "5"));
    assert_true(ke_block_set(document, actor, "Gone", NULL));
    assert_false(ke_block_set(document, actor, "Tag", "A\nEnd Actor"));
    assert_false(ke_block_set(document, actor, "Tag", "A /* B"));
    char *text = saved(document);
    assert_string_equal(text,
                        "Begin Actor Class=A\r\n\tKeys[0]=4\r\n\tspeed = 30;  // gentle\r\n"
                        " /* stays\r\n\t*/\r\n\tKeys(1)=5\r\nEnd Actor\r\n");
    free(text);
    ke_t3d_free(document);
}

FIXTURE_TEST(polygons_are_read_in_each_dialect) {
    static const char *const dialects[] = {
        "Begin PolyList\nBegin Polygon Item=Wall Texture=P.T Flags=8\nOrigin 0,0,0\nPan U=1 V=2\n"
        "Vertex +00001.000000,-00002.500000,+00010.000000\nEnd Polygon\nEnd PolyList",
        "; old\rBEGIN POLYGON TEXTURE=P.T\rVERTEX X=1 Y=-2.5 Z=+010\rEND POLYGON\r",
        "Begin StaticMesh Name=M\nVersion=2 BoundingBox.Min.X=1\nBegin Triangle\nTexture P.T\n"
        "SmoothingMask 0\nVertex 0 1 -2.5 10 0.5 0.25\nEnd Triangle\nEnd StaticMesh\n"};
    for (int i = 0; i < KE_COUNT(dialects); i++) {
        ke_t3d *document = parse(f, dialects[i]);
        assert_silent(f);
        require(document && document->root.polygons.count == 1);
        const ke_polygon *polygon = document->root.polygons.items;
        assert_near(kp_distance(polygon->vertices[0], kp_v3(1, -2.5f, 10)), 0, 0);
        assert_string_equal(polygon->texture, "P.T");
        assert_int_equal(polygon->flags, i == 0 ? 8 : 0);
        assert_int_equal(polygon->uvs != NULL, i == 2);
        ke_t3d_free(document);
    }
}

FIXTURE_TEST(an_export_gets_one_line_for_all_that_is_left_out) {
    open_map(f,
             "Begin Map\nBegin Actor\nEnd Actor\nBegin Level Name=Main\n"
             "Begin Actor Class=Hologram Name=H\nLevel=LevelInfo'myLevel.L'\nEnd Actor\n"
             "Begin Actor Class=StaticMeshActor Name=Rock\n"
             "Begin Object Class=StaticMeshComponent Name=C ObjName=C_1\n"
             "StaticMesh=StaticMesh'Cave.Rock'\nEnd Object\nbSelected=True\nShimmer=2\n"
             "Base=Gone'myLevel.Gone0'\nName=\"Rock\"\nEnd Actor\nEnd Level\nEnd Map\n");
    assert_string_equal(ke_text_string(&f->said),
                        "map.t3d: warning: loaded without unknown classes: Hologram; unsupported "
                        "properties: Shimmer; missing meshes: Cave.Rock\n");
}

FIXTURE_TEST(each_slip_in_a_hand_written_map_gets_its_line) {
    assert_true(open_map(f,
                         "Begin Map\nBegin Actor Class=Gadgit Name=A\nEnd Actor\n"
                         "Begin Actor Class=Gadget Name=Wheel\nSped=1\nSped=2\nTarget=Whel\n"
                         "Begin Object Class=Part Name=P\nEnd Object\nCount=4\n"
                         "Begin Actor Class=Gadget Name=C Count=2\nEnd Actor\n"
                         "Begn Actor Class=Gadget\nEnd Map\n"));
    assert_said(f, "map.t3d:2: warning: no class is called Gadgit; did you mean Gadget?");
    assert_said(f, ":5: warning: Gadget has no property Sped; did you mean Speed? (and 1 more");
    assert_said(f, "map.t3d:7: warning: no actor is called Whel; did you mean Wheel?");
    assert_said(f, "map.t3d:8: warning: no property holds the object P");
    assert_said(f, "map.t3d:4: warning: this `Begin Actor` has no `End Actor`");
    assert_said(f, "map.t3d:11: warning: a Begin line holds Class and Name; give Count");
    assert_said(f, "map.t3d:13: warning: `Begn Actor Class=Gadget` is outside");
    assert_value(actor_named(f, "Wheel"), "Count", "4");
}

FIXTURE_TEST(what_cannot_be_loaded_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"Begin Map\nBegin Actor Class=Gadget\nSpeed=1", "map.t3d:3: error: the text is cut short"},
        {"Begin Polygon\nVertex 1,2,3\n", "map.t3d:2: error: the text is cut short"},
        {"Begin Map\n/* End Map\n", "map.t3d:2: error: this /* comment"},
        {"Begin Actor Class=Gadget\nReach=-3\nEnd Actor", "map.t3d:2: error: Reach is -3"},
        {"Begin Actor Class=Gadget\nSpeed=1.#INF\nEnd Actor", "map.t3d:2: error: Speed"},
        {"Begin Actor Class=Gadget\nEvents(65536)=A\nEnd Actor", "map.t3d:2: error: the index"},
        {"Begin Polygon\nVertex 1,5,2,3\nEnd Polygon", "decimal comma"},
        {"Begin Polygon\nVertex 5e6,0,0\nEnd Polygon", "4,000,000 UU"},
        {"Begin Map\nBegin ActorList\nEnd ActorList\nEnd Map", "pre-release"},
        {"\xc1\x83*\x9e", "not .t3d text"},
        {"", "the file is empty"},
    };
    for (int i = 0; i < KE_COUNT(cases); i++) {
        ke_text_truncate(&f->said, 0);
        assert_false(open_map(f, cases[i][0]));
        assert_said(f, cases[i][1]);
    }
}

FIXTURE_TEST(nesting_and_actors_past_the_limits_are_refused) {
    ke_text text = {0};
    repeat(&text, "Begin X\n", 65);
    assert_null(parse(f, text.chars));
    assert_said(f, "map.t3d:65: error: blocks nest deeper");

    ke_text_truncate(&text, 0);
    ke_text_add(&text, "Begin Actor Class=Gadget\nStops=");
    repeat(&text, "(", 65);
    repeat(&text, ")", 65);
    ke_text_add(&text, "\nEnd Actor");
    assert_false(open_map(f, text.chars));
    assert_said(f, "Stops nests deeper");

    ke_text_truncate(&text, 0);
    for (int i = 0; i <= KE_MAX_ACTORS; i++) {
        ke_text_add(&text, "Begin Actor\n");
    }
    assert_null(parse(f, text.chars));
    assert_said(f, "limit of 1,000,000 actors");
    ke_text_free(&text);
}

FIXTURE_TEST(a_small_map_cannot_ask_for_all_memory) {
    add_text(f, "Fat.uc", "class Fat extends Gadget; defaultproperties { Stops(65535)=(Angle=1) }");
    ke_text text = {0};
    repeat(&text, "Begin Actor Class=Fat\nEnd Actor\n", 5000);
    assert_false(open_map(f, text.chars));
    assert_said(f, "limit of 128 MB");
    ke_text_free(&text);
}

FIXTURE_TEST(a_written_object_reads_back_the_same) {
    static const char *const values[][2] = {
        {"Speed", "0.1"},
        {"Count", "3"},
        {"Label", "two\nlines\" /* End Actor \\"},
        {"Tag", "\"a,\\\"b\\\",(\""},
        {"Keys(2)", "(X=1e-7,Y=2,Z=3)"},
        {"Stops", "((Angle=1,Event=A),(Event=\"B C\"))"},
        {"Spares", "(Part,None,Part)"},
        {"Spares(2).Grip", "2"},
        {"Kind", "KActor"},
        {"Extra", "(\"x\",\"\")"},
    };
    add_text(f, "Box.uc", "class Box extends Gadget; var array<string> Extra;");
    ke_object *original = make(f, "Box");
    for (int i = 0; i < KE_COUNT(values); i++) {
        assert_true(set(f, original, values[i][0], values[i][1]));
    }
    ((test_gadget *)original)->secret = 5;
    ke_text text = {0};
    ke_text_add(&text, "Begin Actor Class=Box Name=Copy\n");
    ke_object_write(original, &text, 1, false);
    ke_text_add(&text, "End Actor\n");
    open_map(f, text.chars);
    ke_text_free(&text);
    assert_silent(f);
    ke_object *copy = actor_named(f, "Copy");
    for (int i = 0; i < KE_COUNT(values); i++) {
        char *value = ke_object_get(original, values[i][0], NULL);
        if (strcmp(values[i][0], "Spares") != 0) { // namesakes are renamed
            assert_value(copy, values[i][0], value);
        }
        free(value);
    }
    assert_true(ke_object_is_set(copy, "Count"));
    assert_value(copy, "Spares(0).Grip", "0");
    assert_value(copy, "Secret", "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_hand_written_map_loads_as_meant),
        WITH_FIXTURE(saving_changes_no_byte),
        WITH_FIXTURE(an_edit_changes_one_line_and_keeps_its_comment),
        WITH_FIXTURE(polygons_are_read_in_each_dialect),
        WITH_FIXTURE(an_export_gets_one_line_for_all_that_is_left_out),
        WITH_FIXTURE(each_slip_in_a_hand_written_map_gets_its_line),
        WITH_FIXTURE(what_cannot_be_loaded_is_refused_with_its_place),
        WITH_FIXTURE(nesting_and_actors_past_the_limits_are_refused),
        WITH_FIXTURE(a_small_map_cannot_ask_for_all_memory),
        WITH_FIXTURE(a_written_object_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
