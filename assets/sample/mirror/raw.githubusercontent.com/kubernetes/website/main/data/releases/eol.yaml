branches:
  - { release: "1.29", endOfLifeDate: "2025-02-28", finalPatchRelease: 1.29.14 }
  - { release: "1.28", endOfLifeDate: "2024-10-22", finalPatchRelease: 1.28.15 }
  - { release: "1.27", endOfLifeDate: "2024-07-16", finalPatchRelease: 1.27.16 }
  - { release: "1.26", endOfLifeDate: "2024-02-28", finalPatchRelease: 1.26.15 }
  - { release: "1.25", endOfLifeDate: "2023-10-28", finalPatchRelease: 1.25.16 }
  - { release: "1.24", endOfLifeDate: "2023-07-28", finalPatchRelease: 1.24.17 }
  - { release: "1.23", endOfLifeDate: "2023-02-28", finalPatchRelease: 1.23.17 }
  - { release: "1.22", endOfLifeDate: "2022-12-08", finalPatchRelease: 1.22.17 }
