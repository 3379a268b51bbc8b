- name: InPlacePodVerticalScaling
  versionedSpecs:
    - { version: "1.27", preRelease: Alpha, default: false, lockToDefault: false }
    - { version: "1.33", preRelease: Beta, default: true, lockToDefault: false }
- name: NFTablesProxyMode
  versionedSpecs:
    - { version: "1.29", preRelease: Alpha, default: false, lockToDefault: false }
    - { version: "1.31", preRelease: Beta, default: true, lockToDefault: false }
    - { version: "1.33", preRelease: GA, default: true, lockToDefault: true }
- name: SidecarContainers
  versionedSpecs:
    - { version: "1.28", preRelease: Alpha, default: false, lockToDefault: false }
    - { version: "1.29", preRelease: Beta, default: true, lockToDefault: false }
    - { version: "1.33", preRelease: GA, default: true, lockToDefault: true }
