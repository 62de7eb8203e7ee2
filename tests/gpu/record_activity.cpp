// Records a CUDA program's CUPTI activity, with no change to the program:
//   CUDA_INJECTION64_PATH=./record_activity.so RECORD_KINDS=kernel,memcpy,sync RECORD_FILE=out.tsv
//   ./app
// Without RECORD_FILE it only counts the records, which gives the cost of each kind.
#include <cupti.h>

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {
constexpr size_t buffer_bytes = 4 << 20;
std::FILE* output;
std::atomic<uint64_t> record_count, kernel_ns;

void check(CUptiResult result, const char* call) {
  const char* message = "";
  if (result == CUPTI_SUCCESS) return;
  cuptiGetResultString(result, &message);
  std::fprintf(stderr, "%s: %s\n", call, message);
}

void write_record(const CUpti_Activity* record) {
  switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
      auto* r = reinterpret_cast<const CUpti_ActivityKernel10*>(record);
      std::fprintf(output,
                   "kernel\t%" PRIu64 "\t%" PRIu64
                   "\t%u\tstream=%u grid=%d,%d,%d block=%d,%d,%d registers=%u graph=%u\t%s\n",
                   r->start, r->end, r->correlationId, r->streamId, r->gridX, r->gridY, r->gridZ,
                   r->blockX, r->blockY, r->blockZ, r->registersPerThread, r->graphId, r->name);
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMCPY: {
      auto* r = reinterpret_cast<const CUpti_ActivityMemcpy6*>(record);
      std::fprintf(output,
                   "memcpy\t%" PRIu64 "\t%" PRIu64 "\t%u\tstream=%u bytes=%" PRIu64
                   " copy_kind=%u source_kind=%u destination_kind=%u\t-\n",
                   r->start, r->end, r->correlationId, r->streamId, r->bytes, r->copyKind,
                   r->srcKind, r->dstKind);
      break;
    }
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      auto* r = reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      std::fprintf(output, "memset\t%" PRIu64 "\t%" PRIu64 "\t%u\tstream=%u bytes=%" PRIu64 "\t-\n",
                   r->start, r->end, r->correlationId, r->streamId, r->bytes);
      break;
    }
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: {
      auto* r = reinterpret_cast<const CUpti_ActivitySynchronization2*>(record);
      std::fprintf(output, "sync\t%" PRIu64 "\t%" PRIu64 "\t%u\ttype=%u\t-\n", r->start, r->end,
                   r->correlationId, r->type);
      break;
    }
    case CUPTI_ACTIVITY_KIND_DRIVER:
    case CUPTI_ACTIVITY_KIND_RUNTIME: {
      auto* r = reinterpret_cast<const CUpti_ActivityAPI*>(record);
      const bool is_driver = record->kind == CUPTI_ACTIVITY_KIND_DRIVER;
      const char* name = "?";
      cuptiGetCallbackName(is_driver ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API,
                           r->cbid, &name);
      std::fprintf(output, "%s\t%" PRIu64 "\t%" PRIu64 "\t%u\tthread=%u cbid=%u\t%s\n",
                   is_driver ? "driver" : "runtime", r->start, r->end, r->correlationId,
                   r->threadId, r->cbid, name);
      break;
    }
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER: {
      auto* r = reinterpret_cast<const CUpti_ActivityUnifiedMemoryCounter3*>(record);
      std::fprintf(output,
                   "unified\t%" PRIu64 "\t%" PRIu64 "\t0\tcounter_kind=%u value=%" PRIu64 "\t-\n",
                   r->start, r->end, r->counterKind, r->value);
      break;
    }
    default:
      break;
  }
}

void allocate_buffer(uint8_t** buffer, size_t* size, size_t* max_record_count) {
  *buffer = static_cast<uint8_t*>(std::aligned_alloc(8, buffer_bytes));
  *size = buffer_bytes;
  *max_record_count = 0;
}

void consume_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t valid_bytes) {
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, valid_bytes, &record) == CUPTI_SUCCESS;) {
    ++record_count;
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      auto* kernel = reinterpret_cast<const CUpti_ActivityKernel10*>(record);
      kernel_ns += kernel->end - kernel->start;
    }
    if (output) write_record(record);
  }
  std::free(buffer);
}

void flush_at_exit() {
  check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), "cuptiActivityFlushAll");
  std::fprintf(stderr, "%" PRIu64 " records, kernels %.4f s\n", record_count.load(),
               static_cast<double>(kernel_ns) * 1e-9);
  if (output) std::fflush(output);
}

// CUPTI answers CUPTI_ERROR_NOT_READY until cuInit has finished.
void enable_unified_memory(void*, CUpti_CallbackDomain, CUpti_CallbackId, const void*) {
  CUpti_ActivityUnifiedMemoryCounterConfig configs[3] = {};
  configs[0].kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD;
  configs[1].kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH;
  configs[2].kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT;
  for (auto& config : configs) {
    config.scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES;
    config.enable = 1;
  }
  check(cuptiActivityConfigureUnifiedMemoryCounter(configs, 3),
        "cuptiActivityConfigureUnifiedMemoryCounter");
  check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER), "unified");
}
}  // namespace

// The driver calls this inside cuInit.
extern "C" int InitializeInjection() {
  const char* kinds = std::getenv("RECORD_KINDS");
  if (!kinds) kinds = "kernel,memcpy,sync";
  if (const char* path = std::getenv("RECORD_FILE")) output = std::fopen(path, "w");
  if (output) std::fputs("kind\tstart_ns\tend_ns\tcorrelation\tfields\tname\n", output);
  check(cuptiActivityRegisterCallbacks(allocate_buffer, consume_buffer),
        "cuptiActivityRegisterCallbacks");
  if (std::strstr(kinds, "hardware"))
    check(cuptiActivityEnableHWTrace(1), "cuptiActivityEnableHWTrace");
  const struct {
    const char* name;
    CUpti_ActivityKind kind;
  } known_kinds[] = {{"kernel", CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL},
                     {"memcpy", CUPTI_ACTIVITY_KIND_MEMCPY},
                     {"memset", CUPTI_ACTIVITY_KIND_MEMSET},
                     {"sync", CUPTI_ACTIVITY_KIND_SYNCHRONIZATION},
                     {"driver", CUPTI_ACTIVITY_KIND_DRIVER},
                     {"runtime", CUPTI_ACTIVITY_KIND_RUNTIME}};
  for (const auto& [name, kind] : known_kinds)
    if (std::strstr(kinds, name)) check(cuptiActivityEnable(kind), name);
  if (std::strstr(kinds, "unified")) {
    CUpti_SubscriberHandle subscriber = nullptr;
    check(cuptiSubscribe(&subscriber, enable_unified_memory, nullptr), "cuptiSubscribe");
    check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                              CUPTI_CBID_RESOURCE_CU_INIT_FINISHED),
          "cuptiEnableCallback");
  }
  std::atexit(flush_at_exit);
  return 1;
}
