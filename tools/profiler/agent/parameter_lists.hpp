#pragma once

#include "interface.hpp"

// EACH_3(PARAMETER) declares three parameters of a hook, EACH_3(WORD) lists their types, and
// EACH_3(ARGUMENT) forwards them.
// clang-format off
#define EACH_1(item) item(0)
#define EACH_2(item) EACH_1(item), item(1)
#define EACH_3(item) EACH_2(item), item(2)
#define EACH_4(item) EACH_3(item), item(3)
#define EACH_5(item) EACH_4(item), item(4)
#define EACH_6(item) EACH_5(item), item(5)
#define EACH_7(item) EACH_6(item), item(6)
#define EACH_8(item) EACH_7(item), item(7)
#define EACH_9(item) EACH_8(item), item(8)
#define EACH_10(item) EACH_9(item), item(9)
#define EACH_11(item) EACH_10(item), item(10)
#define EACH_14(item) EACH_11(item), item(11), item(12), item(13)
#define EACH_15(item) EACH_14(item), item(14)
#define WORD(index) Word
#define PARAMETER(index) Word word##index
#define ARGUMENT(index) word##index
// clang-format on
