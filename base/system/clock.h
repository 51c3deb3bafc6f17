// The host's clock, for pacing and progress bars. It never reaches the console or a report.
#pragma once

// Seconds since some fixed moment. It never goes back.
double host_time(void);
void host_sleep_until(double time);
