#include "shepherd.h"

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "launch") == 0) {
        if (chdir(argv[2]) != 0) {
            perror(argv[2]);
            return 1;
        }
        return launcher_serve();
    }
    if (argc == 2 && strcmp(argv[1], "enter") == 0) {
        entry_run();
    }
    fputs("partita-shepherd is started by pbs_mom, not by hand\n", stderr);
    return 2;
}
