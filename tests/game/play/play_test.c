// Runs karmic play on an X server of its own, with real key presses. Nothing here waits for a set
// time: each step waits for what the game prints, so a busy machine is only slower.
#include "engine/classes/player/pilot.h"
#include "game/children.h"
#include "game/scratch.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct desk {
    char folder[32];
    child server, game;
} desk;

static int set_up(void **state) {
    desk *d = *state = calloc(1, sizeof *d);
    require(d);
    snprintf(d->folder, sizeof d->folder, "/tmp/karmic-play-XXXXXX");
    require(mkdtemp(d->folder) && chdir(d->folder) == 0 && mkdir("karmic", 0700) == 0);
    setenv("XDG_CONFIG_HOME", d->folder, 1);
    setenv("XDG_DATA_HOME", d->folder, 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    unsetenv("SDL_VIDEODRIVER");
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    write_file("karmic/Karmic.ini",
               "[Karmic.Window]\nWidth=320\nHeight=200\nAntiAliasing=0\nbShadows=False\n"
               "[Karmic.Mouse]\nSensitivity=0\n[Karmic.Keys]\nUse=F\n");
    return 0;
}

static int tear_down(void **state) {
    desk *d = *state;
    stop(&d->game, SIGKILL);
    stop(&d->server, SIGTERM);
    int status = chdir("/") || RUN("rm", "-r", d->folder);
    free(d);
    return status;
}

static void quit(desk *d) {
    assert_int_equal(RUN("xdotool", "key", "Escape", "q"), 0);
    assert_int_equal(finish(&d->game), 0);
}

static void real_keys_walk_onto_the_plate_and_the_door_turns(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    START(&d->game, KARMIC_PROGRAM, "play", "Courtyard", "--record", "walk.replay");
    await(&d->game, "Welcome");
    assert_int_equal(RUN("xdotool", "keydown", "w"), 0);
    await(&d->game, "while you are on the plate");
    await(&d->game, "Yellow switches");
    assert_int_equal(RUN("xdotool", "keyup", "w"), 0);
    quit(d);

    // The recording checks its own hashes, so this is the game that the window showed.
    pilot *p = pilot_open(NULL);
    require(ke_level_replay(p->level, "walk.replay"));
    double widest = 0;
    while (ke_level_replay_ticks_left(p->level) > 0) {
        ke_level_tick(p->level);
        widest = fmax(widest, -pilot_degrees(p, "DoorHinge.KCurrentAngle"));
    }
    assert_between(widest, 80, 92);
    assert_above(pilot_read(p, "Player.Location.X"), 100);
    pilot_close(p);
}

static void real_keys_get_into_the_buggy_and_drive_it(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    write_file("Lane.t3d",
               "Begin Map\nBegin Actor Class=PlayerStart\nLocation=(Y=140,Z=95)\nEnd Actor\n"
               "Begin Actor Class=RallyBlock\nDrawScale3D=(X=900,Y=900,Z=1)\nEnd Actor\n"
               "Begin Actor Class=Buggy\nLocation=(Z=90)\nEnd Actor\n"
               "Begin Actor Class=Trigger\nLocation=(Y=140,Z=95)\nMessage=Ready\n"
               "bTriggerOnceOnly=True\nEnd Actor\n"
               "Begin Actor Class=Trigger\nLocation=(X=-900,Z=90)\nMessage=Arrived\nEnd Actor\n"
               "End Map\n");
    START(&d->game, KARMIC_PROGRAM, "play", "Lane.t3d");
    await(&d->game, "Ready");
    // On foot, the same key would walk the other way.
    assert_int_equal(RUN("xdotool", "key", "f", "keydown", "w"), 0);
    await(&d->game, "Arrived");
    assert_int_equal(RUN("xdotool", "keyup", "w"), 0);
    quit(d);
}

static void a_saved_file_shows_in_the_game_and_a_broken_one_is_reported(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    require(mkdir("Mod", 0700) == 0 && mkdir("Mod/Classes", 0700) == 0);
    write_file("Mod/Classes/Oracle.uc",
               "class Oracle extends ScriptedTrigger;\nvar() string Word;\n"
               "defaultproperties\n{\nWord=\"before\"\n}\n");
    write_file("Room.t3d",
               "Begin Map\nBegin Actor Class=PlayerStart Name=Start\nLocation=(Z=95)\nEnd Actor\n"
               "Begin Actor Class=CourtBlock Name=Floor\nEnd Actor\n"
               "Begin Actor Class=UseTrigger Name=Switch\nLocation=(Z=95)\nEvent=Ask\n"
               "Message=\"Ready\"\nEnd Actor\n"
               "Begin Actor Class=Oracle Name=Oracle\n"
               "Begin Object Class=ACTION_WaitForEvent Name=Wait\nExternalEvent=Ask\nEnd Object\n"
               "Begin Object Class=ACTION_RunCommand Name=Tell\n"
               "Command=\"get Oracle.Word\"\nEnd Object\n"
               "Actions(0)=Wait\nActions(1)=Tell\nEnd Actor\nEnd Map\n");
    START(&d->game, KARMIC_PROGRAM, "play", "Room.t3d", "--mod", "./Mod");
    await(&d->game, "Ready");
    write_file("Mod/Classes/Oracle.uc",
               "class Oracle extends ScriptedTrigger;\nvar() string Word;\n"
               "defaultproperties\n{\nWord=\"afterwards\"\n}\n");
    await(&d->game, "Reloaded");
    write_file("Mod/Classes/Oracle.uc",
               "class Oracle extends ScriptedTrigger;\ndefaultproperties\n{\nWord=");
    await(&d->game, "Oracle.uc:");
    assert_int_equal(RUN("xdotool", "key", "f"), 0);
    await(&d->game, "afterwards");
    quit(d);
}

#define XDO(...) assert_int_equal(RUN("xdotool", __VA_ARGS__), 0)

// The answer to F12 shows that the game has dealt with all that came before it. Returns its width.
static int take_picture(desk *d) {
    XDO("key", "F12");
    await(&d->game, "Saved ");
    const char *path = d->game.text + d->game.consumed;
    await(&d->game, "\n");
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "\n"), path);
    const unsigned char *png = (const unsigned char *)read_file(name);
    return png[18] << 8 | png[19];
}

static void the_real_mouse_works_the_menu_of_a_resized_window(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    START(&d->game, KARMIC_PROGRAM, "play");
    XDO("search", "--sync", "--onlyvisible", "--name", "^Karmic$", "windowsize", "--sync", "300",
        "180", "windowmove", "0", "0");
    XDO("mousemove", "250", "90");
    take_picture(d);
    assert_int_equal(take_picture(d), 300);
    // A point is now a quarter of a pixel. The second row is Puzzles, and then the second puzzle.
    XDO("mousemove", "40", "56", "click", "1", "click", "1");
    await(&d->game, "Goal: ");
    XDO("key", "Escape", "Down", "Down", "Return");
    await(&d->game, "Game saved");
    assert_int_equal(access("karmic/Saves/Drawbridge.save", F_OK), 0);
    XDO("key", "q");
    assert_int_equal(finish(&d->game), 0);
}

static void the_console_takes_real_typing_and_a_rewound_recording_replays(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    START(&d->game, KARMIC_PROGRAM, "play", "Courtyard", "--record", "tape");
    await(&d->game, "Welcome");
    XDO("key", "grave");
    take_picture(d);
    take_picture(d);
    XDO("type", "set Level.Titl\tChanged\rget Level.Titl\t\r");
    await(&d->game, "Level.Title = Changed");
    XDO("key", "Escape", "F5");
    await(&d->game, "Game saved");
    XDO("keydown", "r");
    take_picture(d);
    take_picture(d);
    XDO("keyup", "r");
    quit(d);

    pilot *p = pilot_open(NULL);
    require(ke_level_replay(p->level, "tape"));
    while (ke_level_replay_ticks_left(p->level) > 0) {
        ke_level_tick(p->level);
    }
    pilot_close(p);
}

static void the_window_grows_with_the_desktops_scale(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    write_file("karmic/Karmic.ini", "[Karmic.Window]\nWidth=128\nHeight=72\n");
    write_file("resources", "Xft.dpi: 192\n");
    START(&d->game, "env", "XENVIRONMENT=resources", KARMIC_PROGRAM, "play", "Courtyard");
    await(&d->game, "Welcome");
    assert_int_equal(take_picture(d), 256);
    quit(d);
}

static void a_signal_ends_the_game_and_keeps_its_recording(void **state) {
    desk *d = *state;
    start_x_server(&d->server, "320x200x24");
    START(&d->game, KARMIC_PROGRAM, "play", "Courtyard", "--record", "tape");
    await(&d->game, "Welcome");
    take_picture(d);
    kill(d->game.id, SIGINT);
    await(&d->game, "interrupted");
    assert_int_equal(finish(&d->game), 130);
    assert_non_null(strstr(read_file("tape"), " end\n"));
}

static void with_no_display_it_writes_a_picture_and_says_where(void **state) {
    desk *d = *state;
    START(&d->game, KARMIC_PROGRAM, "play");
    assert_int_equal(finish(&d->game), 0);
    char path[64];
    snprintf(path, sizeof path, "%s/karmic/Plate-180.png", d->folder);
    assert_non_null(strstr(d->game.text, path));
    struct stat picture;
    require(stat(path, &picture) == 0);
    assert_above((double)picture.st_size, 20000); // a blank one packs into far less
}

static void no_opengl_and_bad_settings_get_clear_messages(void **state) {
    desk *d = *state;
    write_file("karmic/Karmic.ini",
               "[Karmic.Window]\nWidht=9\nHeight=tall\n"
               "[Karmic.Keys]\nJump=Spcae\n");
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    START(&d->game, KARMIC_PROGRAM, "play");
    await(&d->game,
          "Karmic.ini:2: warning: [Karmic.Window] has no setting Widht; did you mean Width");
    await(&d->game, "Karmic.ini:3: warning: Height is 'tall', but needs a number");
    await(&d->game, "Karmic.ini:5: warning: Jump is 'Spcae'");
    await(&d->game, "error: drawing needs OpenGL 3.3");
    assert_int_equal(finish(&d->game), 1);
}

#define AT_DESK(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        AT_DESK(real_keys_walk_onto_the_plate_and_the_door_turns),
        AT_DESK(real_keys_get_into_the_buggy_and_drive_it),
        AT_DESK(a_saved_file_shows_in_the_game_and_a_broken_one_is_reported),
        AT_DESK(the_real_mouse_works_the_menu_of_a_resized_window),
        AT_DESK(the_console_takes_real_typing_and_a_rewound_recording_replays),
        AT_DESK(the_window_grows_with_the_desktops_scale),
        AT_DESK(a_signal_ends_the_game_and_keeps_its_recording),
        AT_DESK(with_no_display_it_writes_a_picture_and_says_where),
        AT_DESK(no_opengl_and_bad_settings_get_clear_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
