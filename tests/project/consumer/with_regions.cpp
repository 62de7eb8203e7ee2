#include <pintick/region.h>

int main() { PINTICK_REGION("consumer"); }
