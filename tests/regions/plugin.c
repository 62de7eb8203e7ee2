#include "pintick/region.h"

__attribute__((visibility("default"))) void plugin_work(void) {
  pintick_begin(PLUGIN_NAME);
  pintick_end(PLUGIN_NAME);
}
