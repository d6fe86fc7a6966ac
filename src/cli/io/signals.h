/* Temporary files that are removed if a signal ends the process. */
#ifndef CLI_IO_SIGNALS_H
#define CLI_IO_SIGNALS_H

/* As mkstemp. `path` must stay valid until keep_on_signal is called with the same pointer. */
int make_temporary(char *path);
void keep_on_signal(const char *path);

#endif
