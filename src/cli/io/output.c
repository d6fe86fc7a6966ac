#include "cli/io/output.h"

#include "cli/io/paths.h"
#include "cli/io/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAIN_BYTES = 1 << 16, PERMISSION_BITS = 07777, NEW_FILE_MODE = 0666 };

/* Failures that have no errno. */
enum { GROUP_NOT_KEPT = -1, FILE_HAS_NO_NAME = -2 };

struct output output_to_stream(int descriptor) {
    return (struct output){.descriptor = descriptor};
}

static struct output output_to_file(const char *path) {
    return (struct output){.path = path, .descriptor = -1};
}

struct output output_to_path(const char *path) {
    const int descriptor = named_descriptor(path);
    struct output output = descriptor < 0 ? output_to_file(path) : output_to_stream(descriptor);
    output.appends = descriptor == FOREIGN_DESCRIPTOR;
    /* A closed descriptor's number would go to the next file that is opened. */
    output.error = descriptor >= 0 && fcntl(descriptor, F_GETFD) < 0 ? errno : 0;
    return output;
}

/* Only root can give a file away, and only a member can give it to a group. */
static int copy_ownership(const struct output *output, const struct stat *old) {
    struct stat new;
    if (fchown(output->descriptor, old->st_uid, old->st_gid) == 0) {
        return 0;
    }
    if (fchown(output->descriptor, (uid_t)-1, old->st_gid) != 0 && errno != EPERM &&
        errno != EINVAL && errno != ENOTSUP) {
        return errno;
    }
    if (fstat(output->descriptor, &new) != 0) {
        return errno;
    }
    const bool group_matters = (old->st_mode & S_IRWXG) >> 3 != (old->st_mode & S_IRWXO);
    if (new.st_gid != old->st_gid && group_matters) {
        return GROUP_NOT_KEPT;
    }
    if (new.st_gid != old->st_gid || new.st_uid != old->st_uid) {
        complain("%s gets you as its owner%s, since you may not give a file away", output->path,
                 new.st_gid != old->st_gid ? " and your group as its group" : "");
    }
    return 0;
}

static int open_temporary(struct output *output, const struct stat *old) {
    int error = follow_links(output->path, &output->target);
    if (error) {
        return error;
    }
    const char *target = buffer_text(&output->target);
    struct stat found;
    if (old && (stat(target, &found) != 0 || !is_same_file(&found, old))) {
        return FILE_HAS_NO_NAME;
    }
    buffer_append(&output->temporary, target, folder_length(target));
    buffer_string(&output->temporary, ".dynshape-XXXXXX");
    output->descriptor = output->temporary.failed ? -1 : make_temporary(output->temporary.bytes);
    if (output->descriptor < 0) {
        const int cause = output->temporary.failed ? ENOMEM : errno;
        buffer_free(&output->temporary);
        return cause;
    }
    if (old && (error = copy_ownership(output, old))) {
        return error;
    }
    const mode_t mask = umask(0);
    umask(mask);
    const mode_t mode = old ? old->st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask;
    return fchmod(output->descriptor, mode) == 0 ? 0 : errno;
}

static int open_file(struct output *output) {
    struct stat old;
    if (stat(output->path, &old) != 0) {
        return errno == ENOENT ? open_temporary(output, NULL) : errno;
    }
    if (!S_ISREG(old.st_mode) || output->appends) {
        output->descriptor =
            open(output->path, O_WRONLY | O_CLOEXEC | (output->appends ? O_APPEND : 0));
        return output->descriptor < 0 ? errno : 0;
    }
    return access(output->path, W_OK) == 0 ? open_temporary(output, &old) : errno;
}

bool output_flush(struct output *output) {
    if (!output->error && output->text.failed) {
        output->error = ENOMEM;
    }
    if (!output->error && output->path && output->descriptor < 0) {
        output->error = open_file(output);
    }
    for (size_t done = 0; !output->error && done < output->text.length;) {
        const ssize_t count =
            write(output->descriptor, output->text.bytes + done, output->text.length - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            output->error = errno;
        }
    }
    buffer_truncate(&output->text, 0);
    return !output->error;
}

bool output_drain(struct output *output) {
    return output->text.length < DRAIN_BYTES ? !output->error : output_flush(output);
}

void output_discard(struct output *output) {
    if (!output->path) {
        output_flush(output);
    } else if (output->descriptor >= 0) {
        close(output->descriptor);
        output->descriptor = -1;
    }
    if (output->temporary.length) {
        unlink(output->temporary.bytes);
    }
    keep_on_signal(output->temporary.bytes);
    buffer_free(&output->text);
    buffer_free(&output->target);
    buffer_free(&output->temporary);
}

static int put_in_place(struct output *output) {
    if (fsync(output->descriptor) != 0) {
        return errno;
    }
    const int descriptor = output->descriptor;
    output->descriptor = -1;
    if (close(descriptor) != 0 || rename(output->temporary.bytes, output->target.bytes) != 0) {
        return errno;
    }
    buffer_truncate(&output->temporary, 0);
    return 0;
}

static const char *cause_of(int error) {
    if (error == GROUP_NOT_KEPT) {
        return "it would lose its group, of which you are not a member";
    }
    return error == FILE_HAS_NO_NAME ? "the file behind it has been deleted" : strerror(error);
}

enum exit_code output_commit(struct output *output) {
    if (output_flush(output) && output->temporary.length) {
        output->error = put_in_place(output);
    }
    output_discard(output);
    return output->error
               ? complain("cannot write %s: %s", output->path ? output->path : "the output",
                          cause_of(output->error))
               : EXIT_FINE;
}

enum exit_code replace_file(const char *path, const char *text) {
    struct output output = output_to_file(path);
    buffer_string(&output.text, text);
    return output_commit(&output);
}
