"""torch_step.py plain|profiled|nvml: training steps, alone, under torch.profiler or beside NVML queries."""

import sys

import torch

torch.manual_seed(1)
model = torch.nn.Sequential(torch.nn.Linear(2048, 2048), torch.nn.ReLU(), torch.nn.Linear(2048, 16)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
batch = torch.randn(1024, 2048)


def run_steps(step_count):
    for _ in range(step_count):
        with torch.cuda.nvtx.range("step"):
            optimizer.zero_grad()
            loss = model(batch.cuda()).square().mean()
            loss.backward()
            optimizer.step()
    print(f"loss {loss.item():.8f}")


def print_nvml_state(label):
    import pynvml

    pynvml.nvmlInit()
    device = pynvml.nvmlDeviceGetHandleByIndex(0)
    queries = """CurrentClocksEventReasons CurrPcieLinkWidth MaxPcieLinkWidth CurrPcieLinkGeneration
        MaxPcieLinkGeneration RemappedRows TotalEccErrors:1,0 NvLinkState:0 EnforcedPowerLimit
        PowerManagementDefaultLimit ComputeRunningProcesses TotalEnergyConsumption ClockInfo:1
        MaxClockInfo:1 UtilizationRates"""
    for query in queries.split():
        name, _, arguments = query.partition(":")
        try:
            value = getattr(pynvml, "nvmlDeviceGet" + name)(device, *map(int, filter(None, arguments.split(","))))
        except pynvml.NVMLError as error:
            value = f"error: {error}"
        print(label, query, [str(item) for item in value] if isinstance(value, list) else value, sep="\t")


if sys.argv[1] == "profiled":
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        run_steps(3)
    print("torch.profiler GPU events", sum(event.device_type.name == "CUDA" for event in profile.events()))
elif sys.argv[1] == "nvml":
    print_nvml_state("idle")
    matrix = torch.randn(8192, 8192, dtype=torch.float64, device="cuda")
    for _ in range(100):
        matrix @ matrix
    torch.cuda.synchronize()
    for _ in range(100):
        matrix @ matrix
    print_nvml_state("dgemm")
else:
    run_steps(3)
