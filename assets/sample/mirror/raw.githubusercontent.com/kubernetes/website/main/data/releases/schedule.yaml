schedules:
  - { release: "1.33", releaseDate: "2025-04-23", endOfLifeDate: "2026-06-28" }
  - { release: "1.32", releaseDate: "2024-12-11", endOfLifeDate: "2026-02-28" }
  - { release: "1.31", releaseDate: "2024-08-13", endOfLifeDate: "2025-10-28" }
  - { release: "1.30", releaseDate: "2024-04-17", endOfLifeDate: "2025-06-28" }
