function(settings='')
  assert settings == '55b4c99db75d' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
