// Names, folders, descriptors and failing disks: what is the same for every format.
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/io_support.h"

enum { FORMATS = 4, APPENDING_FORMATS = 3, ROWS = 40 * 40 };

static const char *const names[FORMATS] = {"a.nc", "a.csv", "a.gif", "a.png"};
static const int counted_in_a_frame[FORMATS] = {1, ROWS, 1, 1};

static double slope(double x, double y, double z) {
    return x + y / 3 + z;
}

static void add_field(Scene *scene) {
    scene_add_axis(scene, "x", 40, 1, 1);
    scene_add_axis(scene, "y", 40, 1, 1);
    scene_add_array(scene, "u", 0, slope);
}

static void assert_frames(Scene *scene, int format, int frames) {
    const int kept = format < APPENDING_FORMATS ? frames : 1;
    assert_int_equal(scene_count_frames(scene, names[format]), kept * counted_in_a_frame[format]);
}

static int count_entries(const char *folder) {
    DIR *entries = opendir(folder);
    int count = 0;
    while (entries && readdir(entries))
        count++;
    assert_true(entries && closedir(entries) == 0);
    return count - 2; // . and ..
}

static void a_run_starts_each_file_afresh(void **state) {
    Scene *scene = *state;
    add_field(scene);
    for (int format = 0; format < FORMATS; format++) {
        for (int i = 0; i < 3; i++)
            scene_write(scene, names[format], i);
        assert_frames(scene, format, 3);
        scene_close(scene);
        scene_write(scene, names[format], 0);
        assert_frames(scene, format, 1);
    }
    assert_int_equal(count_entries("."), FORMATS);
}

static void spellings_of_a_name_are_one_file(void **state) {
    Scene *scene = *state;
    char absolute[300];
    snprintf(absolute, sizeof absolute, "%s/a.csv", scene->folder);
    assert_int_equal(symlink("a.csv", "link.csv"), 0);
    assert_int_equal(symlink("a.csv", "link.nc"), 0);
    scene_add_number(scene, "q", 7);
    const char *const spellings[] = {"a.csv", "./a.csv", "sub/../a.csv", absolute, "link.csv"};
    for (int i = 0; i < 5; i++)
        scene_write(scene, spellings[i], i);
    scene_refuse(scene, "link.nc", STATUS_BAD_INPUT, "the same file as 'a.csv'");
    assert_string_equal(scene_read_text(scene, "a.csv"), "t,q\n0,7\n1,7\n2,7\n3,7\n4,7\n");
}

static void folders_are_made_when_first_needed(void **state) {
    Scene *scene = *state;
    scene_add_number(scene, "q", 7);
    assert_true(files_close(scene->files, &scene->error));
    scene->files = files_create("out/run", courant_picture_formats);
    assert_true(files_check(scene->files, "deep/er/a.csv", &scene->error));
    assert_int_equal(count_entries("."), 0);
    scene_write(scene, "deep/er/a.csv", 0);
    assert_string_equal(scene_read_text(scene, "out/run/deep/er/a.csv"), "t,q\n0,7\n");
}

static void checking_finds_bad_names_and_touches_nothing(void **state) {
    Scene *scene = *state;
    scene_add_number(scene, "q", 7);
    scene_write(scene, "a.csv", 0);
    scene_close(scene);
    assert_int_equal(mkdir("folder.png", 0777), 0);
    assert_true(files_check(scene->files, "a.csv", &scene->error));
    assert_false(files_check(scene->files, "a.csv/b.nc", &scene->error));
    assert_string_equal(scene->error.message, "cannot write 'a.csv/b.nc': Not a directory");
    assert_false(files_check(scene->files, "folder.png", &scene->error));
    assert_int_equal(scene->error.status, STATUS_RUN_FAILED);
    assert_false(files_check(scene->files, "a.txt", &scene->error));
    assert_int_equal(scene->error.status, STATUS_BAD_INPUT);
    assert_string_equal(scene_read_text(scene, "a.csv"), "t,q\n0,7\n");
}

static void bad_names_are_refused(void **state) {
    Scene *scene = *state;
    scene_refuse(scene, "empty.csv", STATUS_BAD_INPUT, "nothing");
    scene_add_number(scene, "q", 7);
    scene_write(scene, "a.csv", 0);
    scene_refuse(scene, "a.jpg", STATUS_BAD_INPUT, ".nc .csv .npy .pvd .obj .png .gif .mp4");
    scene_refuse(scene, "", STATUS_BAD_INPUT, ".nc .csv .npy .pvd .obj .png .gif .mp4");
    scene_refuse(scene, "a.csv/b.png", STATUS_RUN_FAILED, "Not a directory");

    char *endless = memset(scene_allocate(scene, 9000), 'a', 8990);
    memcpy(endless + 8990, ".csv", sizeof ".csv");
    assert_false(files_write(scene->files, endless, &scene->frame, &scene->error));
    assert_non_null(strstr(scene->error.message, "File name too long"));
}

static void other_items_are_refused_and_the_file_goes_on(void **state) {
    Scene *scene = *state;
    add_field(scene);
    const FrameItem field = scene->items[0];
    for (int format = 0; format < FORMATS; format++) {
        scene_write(scene, names[format], 0);
        scene->items[0].name = "v";
        scene_refuse(scene, names[format], STATUS_BAD_INPUT, "has written 'u' to it");
        scene->items[0] = (FrameItem){.name = "u"};
        scene_refuse(scene, names[format], STATUS_BAD_INPUT, "'u' at other points");
        scene->items[0] = field;
        scene_add_number(scene, "q", 7);
        scene_refuse(scene, names[format], STATUS_BAD_INPUT, "the same items");
        scene->frame.item_count = 1;
        scene_write(scene, names[format], 1);
        assert_frames(scene, format, 2);
    }
}

static void thousands_of_names_share_few_descriptors(void **state) {
    Scene *scene = *state;
    add_field(scene);
    for (int format = 0; format < FORMATS; format++)
        scene_write(scene, names[format], 0);

    scene->frame.axes[0].cells = scene->frame.axes[1].cells = 2;
    scene->frame.style.bare = true;
    const int descriptors = count_entries("/proc/self/fd");
    for (int i = 0; i < 2000; i++) {
        char name[64];
        snprintf(name, sizeof name, "many/%d%s", i, names[i % FORMATS]);
        scene_write(scene, name, i);
    }
    assert_int_equal(count_entries("many"), 2000);
    assert_in_range(count_entries("/proc/self/fd"), 0, descriptors + 32);

    scene->frame.axes[0].cells = scene->frame.axes[1].cells = 40;
    scene->frame.style.bare = false;
    for (int format = 0; format < FORMATS; format++) {
        scene_write(scene, names[format], 1);
        assert_frames(scene, format, 2);
    }
}

static void a_full_disk_is_named(void **state) {
    Scene *scene = *state;
    add_field(scene);
    for (int format = 0; format < FORMATS; format++) {
        assert_int_equal(symlink("/dev/full", names[format]), 0);
        scene_refuse(scene, names[format], STATUS_RUN_FAILED, "No space left on device");
        scene_refuse(scene, names[format], STATUS_RUN_FAILED, "an earlier write");
        struct stat status;
        assert_true(stat(names[format], &status) == 0 && S_ISCHR(status.st_mode));
        scene_close(scene);
    }
}

static void closing_reports_a_failure_and_finishes_the_rest(void **state) {
    Scene *scene = *state;
    assert_int_equal(symlink("/dev/full", "full.png"), 0);
    scene_add_number(scene, "q", 7);
    scene_write(scene, "before.png", 0);
    scene_write(scene, "full.png", 0);
    scene_write(scene, "after.png", 0);
    const bool closed = files_close(scene->files, &scene->error);
    scene->files = NULL;
    assert_false(closed);
    assert_string_equal(scene->error.message, "cannot write 'full.png': No space left on device");
    assert_int_equal(scene_count_frames(scene, "before.png") + scene_count_frames(scene, "after.png"), 2);
}

static bool write_within(Scene *scene, const char *name, off_t size) {
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)size, usual.rlim_max});
    const bool ok = files_write(scene->files, name, &scene->frame, &scene->error);
    setrlimit(RLIMIT_FSIZE, &usual);
    return ok;
}

static void a_frame_that_half_fits_leaves_the_earlier_ones_whole(void **state) {
    Scene *scene = *state;
    add_field(scene);
    for (int format = 0; format < FORMATS; format++) {
        scene_write(scene, names[format], 0);
        scene_write(scene, names[format], 1);
        struct stat before, after;
        assert_int_equal(stat(names[format], &before), 0);
        const off_t room = before.st_size * (format < APPENDING_FORMATS ? 5 : 2) / 4;
        assert_false(write_within(scene, names[format], room));
        assert_int_equal(scene->error.status, STATUS_RUN_FAILED);
        assert_non_null(strstr(scene->error.message, "File too large"));
        scene_close(scene);
        assert_frames(scene, format, 2);
        assert_true(stat(names[format], &after) == 0 && after.st_size == before.st_size);
    }
    assert_int_equal(count_entries("."), FORMATS);
}

static void frames_survive_a_crash(void **state) {
    Scene *scene = *state;
    add_field(scene);
    const pid_t child = fork();
    if (child == 0) {
        for (int i = 0; i < 3 * FORMATS; i++)
            files_write(scene->files, names[i % FORMATS], &scene->frame, &scene->error);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    for (int format = 0; format < FORMATS; format++)
        assert_frames(scene, format, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_run_starts_each_file_afresh),
        SCENE_TEST(spellings_of_a_name_are_one_file),
        SCENE_TEST(folders_are_made_when_first_needed),
        SCENE_TEST(checking_finds_bad_names_and_touches_nothing),
        SCENE_TEST(bad_names_are_refused),
        SCENE_TEST(other_items_are_refused_and_the_file_goes_on),
        SCENE_TEST(thousands_of_names_share_few_descriptors),
        SCENE_TEST(a_full_disk_is_named),
        SCENE_TEST(closing_reports_a_failure_and_finishes_the_rest),
        SCENE_TEST(a_frame_that_half_fits_leaves_the_earlier_ones_whole),
        SCENE_TEST(frames_survive_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
