/* mindNumber: deduce a secret of five different digits in at most 32 attempts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LENGTH = 5, ATTEMPTS = 32 };

static void draw_secret(char secret[LENGTH + 1]) {
    char pool[] = "0123456789";
    for (int place = 0, left = 10; place < LENGTH; place++) {
        int drawn = rand() % left;
        secret[place] = pool[drawn];
        pool[drawn] = pool[--left];
    }
    secret[LENGTH] = '\0';
}

static void print_clues(const char *secret, const char *guess) {
    int found = 0, placed = 0;
    for (int place = 0; place < LENGTH; place++) {
        found += strchr(guess, secret[place]) != NULL;
        placed += guess[place] == secret[place];
    }
    printf("Digits found: %d\nCorrect position: %d\n", found, placed);
}

int main(void) {
    char secret[LENGTH + 1], guess[1000];
    srand((unsigned)time(NULL));
    draw_secret(secret);
    puts("I have a randomly generated number that is five digits long where\n"
         "all digits are unique. Possible secret numbers include 01234, 59120,\n"
         "and 67891. Invalid secret numbers include 123456, 11234, and 1234.\n"
         "Use deductive reasoning to determine this random secret number.\n"
         "You have a maximum of 32 tries.");
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        printf("Attempt %d: ", attempt);
        if (!fgets(guess, sizeof guess, stdin)) return 1;
        guess[strcspn(guess, "\n")] = '\0';
        if (strlen(guess) != LENGTH) {
            puts("Need 5 digit inputs only");
            continue;
        }
        print_clues(secret, guess);
        if (strcmp(guess, secret) == 0) {
            printf("Congratulations! You deduced the secret number in %d attempts.\n", attempt);
            return 0;
        }
    }
    puts("You only get 32 attempts, try again.");
    return 0;
}
