/* A tank with a pump, as an FMU for co-simulation. Define FMI as 2 or 3. The parameter `quirk` makes it misbehave. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LEVEL, RATE, LEAK, QUIRK, FATIGUE, LIFE, VALVE, STEP, PUMP, FULL, BURST, GEAR, FLOWS, COUNT = FLOWS + 2 };
enum { NONE, CRASHES, EXITS, HANGS, DISCARDS, ERRS, ENDS, OVERFLOWS, RESTORES_BADLY, FORGETS, WANDERS };
enum { OK, WARNING, DISCARD, ERROR };

/* The quirks that stop it strike above this level. */
#define BRIM 5

typedef struct {
  double values[COUNT];
  /* The seconds for which the pump has run. It is not published. */
  double pumped;
} State;

typedef struct {
  State state;
  void *logger;
  bool logs;
} Tank;

/* It is nonzero if the library was not loaded afresh for this instance. */
static int instances;

static Tank *create(void *logger, void *(*allocate)(size_t, size_t)) {
  Tank *tank = allocate(1, sizeof(Tank));
  tank->logger = logger;
  tank->state.values[RATE] = 0.1;
  tank->state.values[LIFE] = 1e9;
  return instances++ ? NULL : tank;
}

static void complain(Tank *tank, const char *text) {
  if (!tank->logs) return;
#if FMI == 2
  ((void (*)(void *, const char *, int, const char *, const char *, ...))tank->logger)(NULL, "tank", ERROR, "", "line %d: %s", 7, text);
#else
  ((void (*)(void *, int, const char *, const char *))tank->logger)(NULL, ERROR, "", text);
#endif
}

static int step(Tank *tank, double length) {
  double *v = tank->state.values;
  int quirk = v[QUIRK];
  tank->state.pumped += v[PUMP] * length;
  v[LEVEL] += (v[PUMP] * v[RATE] + v[FLOWS] - v[FLOWS + 1] - (v[LEAK] + v[VALVE]) * v[LEVEL]) * length;
  if (quirk == FORGETS) v[LEVEL] = tank->state.pumped * v[RATE];
  if (quirk == WANDERS) v[LEVEL] += clock() * 1e-12;
  /* Once the pump has run, fatigue builds up with no sign outside, until the tank bursts. */
  if (tank->state.pumped > 0 && v[LIFE] < 1e9) v[FATIGUE] += length;
  v[BURST] = v[FATIGUE] > v[LIFE];
  v[FULL] = v[LEVEL] >= 2;
  v[STEP] = length;
  if (v[LEVEL] <= BRIM) return OK;
  if (quirk == CRASHES) *(volatile int *)0 = 1;
  if (quirk == EXITS) puts("giving up"), exit(0);
  while (quirk == HANGS) continue;
  if (quirk == OVERFLOWS) v[LEVEL] = NAN;
  if (quirk == ERRS) complain(tank, "the tank is over its brim");
  return quirk == ERRS ? ERROR : quirk == DISCARDS ? DISCARD : OK;
}

static bool hasEnded(Tank *tank) { return tank->state.values[QUIRK] == ENDS && tank->state.values[LEVEL] > BRIM; }

static int save(Tank *tank, State **state) {
  *state = malloc(sizeof(State));
  **state = tank->state;
  return OK;
}

static int restore(Tank *tank, State *state) {
  double pumped = tank->state.pumped;
  tank->state = *state;
  if (state->values[QUIRK] == RESTORES_BADLY) tank->state.values[RATE] *= 2;
  if (state->values[QUIRK] == FORGETS) tank->state.pumped = pumped;
  return OK;
}

/* The reference FLOWS is an array of two. */
#define EACH(statement)                                                                   \
  for (size_t i = 0, n = 0; i < count; i++)                                               \
    for (double *own = tank->state.values + references[i], *end = own + 1 + (references[i] == FLOWS); own < end; own++, n++) \
      statement;                                                                          \
  return OK;
#define ACCESS(prefix, name, type)                                                                                   \
  int prefix##Get##name(Tank *tank, const unsigned *references, size_t count, type *values) { EACH(values[n] = *own) } \
  int prefix##Set##name(Tank *tank, const unsigned *references, size_t count, type *values) { EACH(*own = values[n]) }

#if FMI == 2
ACCESS(fmi2, Real, double)
ACCESS(fmi2, Integer, int)
ACCESS(fmi2, Boolean, int)
Tank *fmi2Instantiate(char *name, int type, char *guid, char *resources, void **callbacks) { return create(callbacks[0], callbacks[1]); }
int fmi2SetDebugLogging(Tank *tank, int logs) { return tank->logs = logs, OK; }
int fmi2SetupExperiment(void) { return OK; }
int fmi2EnterInitializationMode(void) { return OK; }
int fmi2ExitInitializationMode(void) { return OK; }
int fmi2DoStep(Tank *tank, double time, double length) {
  int status = step(tank, length);
  return hasEnded(tank) ? DISCARD : status;
}
int fmi2GetBooleanStatus(Tank *tank, int kind, int *value) { return *value = hasEnded(tank), OK; }
int fmi2GetFMUstate(Tank *tank, State **state) { return save(tank, state); }
int fmi2SetFMUstate(Tank *tank, State *state) { return restore(tank, state); }
int fmi2FreeFMUstate(Tank *tank, State **state) { return free(*state), OK; }
int fmi2Terminate(void) { return OK; }
void fmi2FreeInstance(Tank *tank) { free(tank); }
#else
ACCESS(fmi3, Float64, double)
ACCESS(fmi3, Int32, int)
ACCESS(fmi3, Boolean, bool)
Tank *fmi3InstantiateCoSimulation(char *name, char *token, char *resources, bool visible, bool logs, bool events, bool early,
                                  void *required, size_t count, void *environment, void *logger) { return create(logger, calloc); }
int fmi3SetDebugLogging(Tank *tank, bool logs) { return tank->logs = logs, OK; }
int fmi3EnterInitializationMode(void) { return OK; }
int fmi3ExitInitializationMode(void) { return OK; }
int fmi3DoStep(Tank *tank, double time, double length, bool final, bool *event, bool *ended) {
  int status = step(tank, length);
  *ended = hasEnded(tank);
  return status;
}
int fmi3GetFMUState(Tank *tank, State **state) { return save(tank, state); }
int fmi3SetFMUState(Tank *tank, State *state) { return restore(tank, state); }
int fmi3FreeFMUState(Tank *tank, State **state) { return free(*state), OK; }
int fmi3Terminate(void) { return OK; }
void fmi3FreeInstance(Tank *tank) { free(tank); }
#endif
