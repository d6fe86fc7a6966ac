/* Removes temporary files if a signal ends the process. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

/* `path` must stay valid until keep_on_signal is called with the same pointer. */
void remove_on_signal(const char *path);
void keep_on_signal(const char *path);

#endif
