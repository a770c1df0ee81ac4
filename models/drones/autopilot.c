/* Holds a drone's height by its MS5611, and by GPS once the barometer has been caught out. autopilot.ts is its twin.
   Build: cc -std=c99 -O2 autopilot.c -o autopilot -lm
   Usage: ./autopilot VEHICLE */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t C1 = 40127, C2 = 36924, C3 = 23317, C4 = 23282, C5 = 33464, C6 = 28312;
/* Seconds between two tfast lines. */
static const double STEP = 0.1;
/* Metres by which the barometer may differ from the GPS, or from the estimate. */
static const double MAX_DISAGREEMENT = 3;

static const char *vehicle;
static double ground_pascals, ground_kelvins;
static double target, gps, baro, height, climb, hover = 50;
static bool landed = true, recalled, baro_fault;

static double clamp(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* The key is such as ":D1=". */
static double reading(const char *line, const char *key) {
  const char *found = strstr(line, key);
  return found ? strtod(found + strlen(key), NULL) : NAN;
}

/* The datasheet's computation, and then the standard atmosphere from the first reading up. */
static double baro_height(int64_t d1, int64_t d2) {
  int64_t dT = d2 - (C5 << 8);
  int64_t temp = 2000 + ((dT * C6) >> 23);
  int64_t cold = temp < 2000 ? (temp - 2000) * (temp - 2000) : 0;
  int64_t very_cold = temp < -1500 ? (temp + 1500) * (temp + 1500) : 0;
  int64_t t2 = temp < 2000 ? (dT * dT) >> 31 : 0;
  int64_t off = (C2 << 16) + ((C4 * dT) >> 7) - 5 * cold / 2 - 7 * very_cold;
  int64_t sens = (C1 << 15) + ((C3 * dT) >> 8) - 5 * cold / 4 - 11 * very_cold / 2;
  double pascals = fmax(1, (double)((((d1 * sens) >> 21) - off) >> 15));
  if (ground_pascals == 0) {
    ground_pascals = pascals;
    ground_kelvins = (double)(temp - t2) / 100 + 273.15;
  }
  return ground_kelvins / 0.0065 * (1 - pow(pascals / ground_pascals, 1 / 5.2559));
}

static void check_barometer(double reference, const char *what) {
  if (baro_fault || fabs(baro - reference) <= MAX_DISAGREEMENT) return;
  baro_fault = true;
  printf("warning %s rejects its barometer, which disagrees with %s\n", vehicle, what);
}

static void slow(const char *line) {
  target = reading(line, ":TARGET=");
  gps = reading(line, ":GPS=");
  landed = reading(line, ":LANDED=") == 1;
  check_barometer(gps, "the GPS");
}

static void fast(const char *line) {
  baro = baro_height((int64_t)reading(line, ":D1="), (int64_t)reading(line, ":D2="));
  climb += reading(line, ":ACCEL=") * STEP;
  height += climb * STEP;
  check_barometer(height, "the accelerometer");
  double miss = (baro_fault ? gps : baro) - height;
  height += miss * STEP;
  climb += 0.2 * miss * STEP;

  double wanted = recalled ? -clamp(0.5 * height, 0.8, 3) : clamp(0.8 * (target - height), -3, 3);
  bool resting = landed && (recalled || target <= 0);
  if (!resting) hover = clamp(hover + 4 * (wanted - climb) * STEP, 30, 70);
  double throttle = resting ? 0 : clamp(hover + 15 * (wanted - climb), 0, 100);
  printf("rfast %s:THROTTLE=%.2f %s:BARO_FAULT=%d\n", vehicle, throttle, vehicle, baro_fault);
}

static bool starts(const char *line, const char *word) { return strncmp(line, word, strlen(word)) == 0; }

/* A pipe is buffered, so without the flush the harness would wait in vain. */
static void prompt(void) {
  puts("GetInput:");
  fflush(stdout);
}

int main(int argc, char **argv) {
  char line[512];
  if (argc != 2) {
    fputs("Usage: autopilot VEHICLE\n", stderr);
    return 2;
  }
  vehicle = argv[1];
  for (prompt(); fgets(line, sizeof line, stdin); prompt()) {
    if (starts(line, "tfast ")) fast(line);
    else if (starts(line, "tslow ")) slow(line);
    else if (starts(line, "interrupt ")) recalled = true;
    else if (starts(line, "report "))
      printf("note %s flies by %s, and hovers at %.0f %%\n", vehicle, baro_fault ? "GPS" : "barometer", hover);
  }
  return 0;
}
