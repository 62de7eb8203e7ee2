// The modules of an ABI may be built and installed apart from the agent, with which they share data
// structures. The agent compares this string with its own before it calls them.
extern "C" [[gnu::visibility("default")]] const char pintick_module_version[] = PINTICK_RELEASE;
